package verdict

// Answer says whether a known bug shows on a compiler. Package retest gives it.
type Answer string

// The answers.
const (
	Fails Answer = "fails"
	// FailsOtherwise is another bug, which may hide the known one.
	FailsOtherwise Answer = "fails otherwise"
	Passes         Answer = "passes"
	CannotTell     Answer = "cannot tell"
)
