// Package sealed lets a public type carry a value that only Fixpoint's own packages can reach.
//
// Public packages speak of programs as text and must stay compatible for good, while the packages above
// them need the IR for speed. A public type embeds a Box under an unexported alias, which adds nothing to
// its API, and a package of this module calls Open on it.
package sealed

// Box holds the hidden value.
type Box[T any] struct{ content T }

// New puts a value in a box.
func New[T any](content T) Box[T] { return Box[T]{content} }

func (b Box[T]) open() T { return b.content }

// Open returns the content of the box that holder embeds.
func Open[T any](holder interface{ open() T }) T { return holder.open() }
