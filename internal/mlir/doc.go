// Package mlir reads and prints the IR as MLIR text.
//
// It reads the generic form of any dialect, and the custom form of what the IR has opcodes for: func, arith,
// cf, scf, affine.apply, simple memrefs and the async runtime. Every operation is first read as an Unknown
// one with a name and attributes, and gets its opcode only if all of it is understood. Known operations print
// in custom form, which is the same in MLIR 16 and 22, and the rest in generic form as they were read.
//
// [ParseAny] also reads the custom form of any other dialect, as text with holes for its values, blocks and regions.
//
// In the Meta of an operation, an attribute's Kind is its name, a property's is its name after [propertyMark],
// and the location's is [ir.Location].
package mlir
