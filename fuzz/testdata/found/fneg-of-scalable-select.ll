define <vscale x 2 x bfloat> @f(<vscale x 2 x i1> %a0, <vscale x 2 x bfloat> %a1) {
  %v0 = select <vscale x 2 x i1> %a0, <vscale x 2 x bfloat> %a1, <vscale x 2 x bfloat> zeroinitializer
  %v1 = fneg <vscale x 2 x bfloat> %v0
  ret <vscale x 2 x bfloat> %v1
}
