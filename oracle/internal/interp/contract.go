package interp

// contract is how an unknown function behaves: within all that the source promises of it anywhere.
// A function that does less than it may is still a possible function.
type contract struct {
	// known says that the source declares the function.
	known                        bool
	barred                       effects
	noReturn, willReturn, noFree bool
	managing, speculatable       bool
	// defined says that the result is never poison.
	defined bool
	// fresh says that the result points to a new object.
	fresh bool
	// returned is the argument that the function returns, plus one.
	returned int
	// limits holds those of the first parameters. Nothing is done through the later ones.
	limits  [8]limits
	library libraryClass
	// system marks a library function that is played like an unknown one; see [systemFunction].
	system bool
}

func (c *contract) declare(f *Function) {
	c.known, c.library = true, classifyLibrary(f.IR.Name)
	c.noReturn = c.noReturn || endsProgram(f.IR.Name)
	c.narrow(f.signature)
}

func (c *contract) narrow(s *signature) {
	if s == nil {
		return
	}
	c.barred |= s.barred
	c.noReturn, c.willReturn, c.managing = c.noReturn || s.noReturn, c.willReturn || s.willReturn, c.managing || s.managing
	c.noFree = c.noFree || s.noFree || s.barred&writing == writing
	if s.speculatable {
		c.barred, c.speculatable = reading|writing, true
	}
	c.defined = c.defined || s.createsNoPoison
	c.fresh = c.fresh || s.ret.limits&noAlias != 0
	for i := range s.params {
		p := &s.params[i]
		if p.returned {
			c.returned = i + 1
		}
		if i < len(c.limits) {
			c.limits[i] |= p.limits
			if len(p.initializes) > 0 {
				c.limits[i] |= noRead
			}
			if p.byValue != nil {
				c.limits[i] |= noWrite | noCapture | noReturning
			}
		}
	}
}

func (c *contract) narrowToCaller(s *signature) {
	if s != nil {
		c.barred |= s.barred &^ onArgs
		if s.barred&writing == writing {
			c.barred |= writesArgs
		}
	}
}

func (c *contract) limitsOf(param int) limits {
	if param >= len(c.limits) {
		return noRead | noWrite | noCapture | noReturning
	}
	l := c.limits[param]
	if c.barred&readsArgs != 0 {
		l |= noRead
	}
	if c.barred&writesArgs != 0 || c.library != notLibrary {
		l |= noWrite
	}
	if c.barred&(writesHidden|writesOther) != 0 || c.library != notLibrary {
		l |= noCapture
	}
	return l
}
