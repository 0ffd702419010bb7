; RUN: llc-22 -mtriple=aarch64 -mattr=+fullfp16 < %s
; A miscompile in 16, 19, 22: A conversion to half and a division become one scvtf, which does not overflow to infinity.
; Tracker: none found
define half @quarters(i32 %count) {
  %whole = sitofp i32 %count to half
  %part = fdiv half %whole, 4.0
  ret half %part
}
