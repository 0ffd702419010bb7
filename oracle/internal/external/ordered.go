package external

import "github.com/fixpoint/fixpoint/internal/judge"

// InOrder implements judge.Ordered.
func (t *Tool) InOrder(order string) judge.Tool { return t.With(t.inOrder(order).options) }
