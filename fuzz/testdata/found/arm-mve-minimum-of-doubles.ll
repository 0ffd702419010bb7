define <2 x double> @f(<2 x double> %a0, <2 x double> %a1) {
  %v0 = call <2 x double> @llvm.minimum.v2f64(<2 x double> %a0, <2 x double> %a1)
  ret <2 x double> %v0
}

declare <2 x double> @llvm.minimum.v2f64(<2 x double>, <2 x double>)
