// Package gen writes small, dense, valid programs that terminate.
//
// A program grows from its result backwards: asked for a value of some type, the [Writer] picks a
// production that gives that type and asks for its operands in turn, until the size is spent and it takes
// a value that is already in scope. So nothing is dead and values are shared. Branches and loops are
// productions like any other, whose value is a phi.
//
// A run of programs shares a style: a subset of the features, with a few productions stressed. Rewrites
// meet when a program says much about little, which an even mix of everything seldom does.
//
// A style may have a theme: a loop over arrays, a run of adjacent stores, or another shape that passes wait for
// and that chance would not give. The productions fill in its expressions.
//
// The mutator uses the same Writer to add code in the middle of an existing function.
package gen
