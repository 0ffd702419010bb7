package refine

// SpendLess keeps the cases that have nothing to find from using a whole thorough budget each.
func (c *Checker) SpendLess() { c.budget.steps, c.budget.longSteps = 1<<18, 1<<16 }
