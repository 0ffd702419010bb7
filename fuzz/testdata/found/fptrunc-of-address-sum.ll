@extern.a = external global i64

define <2 x float> @f(<2 x double> %a0) {
  %v0 = fadd <2 x double> %a0, bitcast (i128 ptrtoint (ptr @extern.a to i128) to <2 x double>)
  %v1 = fptrunc <2 x double> %v0 to <2 x float>
  ret <2 x float> %v1
}
