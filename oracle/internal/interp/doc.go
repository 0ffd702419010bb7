// Package interp runs IR as the LangRef defines it: with poison, undef and undefined behaviour.
//
// A [Loader] translates a function and all that it reaches into a flat form, in which a value is a run of
// [Cell] registers. A [Machine] runs that form on an [Input] and keeps what the run did.
//
// A program is loaded for one [Side] of a comparison, and each side errs in the direction that cannot raise a
// false alarm. A run of an Output is one behaviour that the program surely has. A run of a Source is one
// behaviour too, and also bounds all the others: where the program has a choice (freeze, undef, the bits of a
// NaN, an address), the bits that depend on it are marked loose, and if a loose bit could change the path or
// cause undefined behaviour the run records a doubt. A caller can then pin choices, one [Pick] each, until the
// bound is tight enough to decide.
//
// docs/semantics.md lists what is modelled.
package interp
