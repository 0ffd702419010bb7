package campaign

// backoff decides which occurrences of one kind are worth a reduction. The more of them have been picked since
// the last new bug, the more are passed over: of n occurrences, about three times the cube root of n are picked.
type backoff struct {
	picked, toSkip int
}

// pick returns a rank, which is 0 for the first occurrence of its kind and grows from there.
func (b *backoff) pick(occurrences int) (rank int, picked bool) {
	if b.toSkip >= occurrences {
		b.toSkip -= occurrences
		return b.picked, false
	}
	b.picked++
	b.toSkip = b.picked * b.picked / 8
	return b.picked - 1, true
}

// reward notes that an occurrence was a new bug.
func (b *backoff) reward() { b.picked, b.toSkip = 1, 0 }
