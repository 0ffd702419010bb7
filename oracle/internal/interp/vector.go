package interp

func vectorModel(string, *instr) builtin { return nil }
