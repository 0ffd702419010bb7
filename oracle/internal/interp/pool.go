package interp

// pool hands out slices that live until it is reset, so that a run allocates nothing once it is warm.
type pool[T any] struct{ chunk []T }

// take returns n elements with stale contents.
func (p *pool[T]) take(n int) []T {
	if len(p.chunk)+n > cap(p.chunk) {
		p.chunk = make([]T, 0, max(n, 2*cap(p.chunk), 16))
	}
	start := len(p.chunk)
	p.chunk = p.chunk[:start+n]
	return p.chunk[start : start+n : start+n]
}

func (p *pool[T]) clone(from []T) []T {
	to := p.take(len(from))
	copy(to, from)
	return to
}

func (p *pool[T]) put(value T) *T {
	to := &p.take(1)[0]
	*to = value
	return to
}

func (p *pool[T]) reset() { p.chunk = p.chunk[:0] }

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}
