define <2 x double> @f(<2 x float> %a0, <2 x i1> %a1, <2 x double> %a2) {
  %v0 = fpext <2 x float> %a0 to <2 x double>
  %v1 = select <2 x i1> %a1, <2 x double> %v0, <2 x double> %a2
  ret <2 x double> %v1
}
