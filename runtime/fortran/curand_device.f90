! Programs use it beside `curand`. The generators that device code calls, such as `curand_init`, are not here.
module curand_device
  use curand
end module
