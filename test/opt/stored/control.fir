module attributes {fir.defaultkind = "a1c4d8i4l4r4", fir.kindmap = ""} {
  func.func @_QPcontrol(%arg0: !fir.ref<!fir.array<?xf32>>, %arg1: !fir.ref<i32>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c1_i32 = arith.constant 1 : i32
    %cst = arith.constant 0.000000e+00 : f32
    %c-1_i32 = arith.constant -1 : i32
    %c-1 = arith.constant -1 : index
    %c2 = arith.constant 2 : index
    %cst_0 = arith.constant 2.000000e+00 : f32
    %0 = fir.alloca i32
    %1:2 = hlfir.declare %0 {uniq_name = "_QFcontrolEi"} : (!fir.ref<i32>) -> (!fir.ref<i32>, !fir.ref<i32>)
    %2 = fir.alloca index
    %3 = fir.dummy_scope : !fir.dscope
    %4:2 = hlfir.declare %arg1 dummy_scope %3 arg 2 {uniq_name = "_QFcontrolEn"} : (!fir.ref<i32>, !fir.dscope) -> (!fir.ref<i32>, !fir.ref<i32>)
    %5 = fir.load %4#0 : !fir.ref<i32>
    %6 = fir.convert %5 : (i32) -> index
    %7 = arith.maxsi %6, %c0 : index
    %8 = fir.shape %7 : (index) -> !fir.shape<1>
    %9:2 = hlfir.declare %arg0(%8) dummy_scope %3 arg 1 {uniq_name = "_QFcontrolEa"} : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>, !fir.dscope) -> (!fir.box<!fir.array<?xf32>>, !fir.ref<!fir.array<?xf32>>)
    %10 = fir.load %4#0 : !fir.ref<i32>
    %11 = fir.convert %10 : (i32) -> index
    %12 = fir.do_loop %arg2 = %c1 to %11 step %c1 iter_args(%arg3 = %c1_i32) -> (i32) {
      fir.store %arg3 to %1#0 : !fir.ref<i32>
      %38 = hlfir.designate %9#0 (%arg3) : (!fir.box<!fir.array<?xf32>>, i32) -> !fir.ref<f32>
      %39 = fir.load %38 : !fir.ref<f32>
      %40 = arith.cmpf olt, %39, %cst : f32
      fir.if %40 {
        %42 = hlfir.designate %9#0 (%arg3) : (!fir.box<!fir.array<?xf32>>, i32) -> !fir.ref<f32>
        fir.store %cst to %42 : !fir.ref<f32>
      }
      %41 = arith.addi %arg3, %c1_i32 overflow<nsw> : i32
      fir.result %41 : i32
    }
    fir.store %12 to %1#0 : !fir.ref<i32>
    %13 = fir.load %4#0 : !fir.ref<i32>
    %14 = fir.convert %13 : (i32) -> index
    %15 = arith.subi %c-1, %14 : index
    %16 = arith.addi %c1, %15 : index
    %17 = arith.divsi %16, %c-1 : index
    %18 = arith.maxsi %17, %c0 : index
    fir.store %18 to %2 : !fir.ref<index>
    fir.store %13 to %1#0 : !fir.ref<i32>
    cf.br ^bb1
  ^bb1:
    %19 = fir.load %2 : !fir.ref<index>
    %20 = arith.cmpi sgt, %19, %c0 : index
    cf.cond_br %20, ^bb2, ^bb5
  ^bb2:
    %21 = arith.subi %19, %c1 : index
    fir.store %21 to %2 : !fir.ref<index>
    %22 = fir.load %1#0 : !fir.ref<i32>
    %23 = hlfir.designate %9#0 (%22) : (!fir.box<!fir.array<?xf32>>, i32) -> !fir.ref<f32>
    %24 = fir.load %23 : !fir.ref<f32>
    %25 = arith.cmpf ogt, %24, %cst : f32
    cf.cond_br %25, ^bb3, ^bb4
  ^bb3:
    cf.br ^bb6
  ^bb4:
    %26 = fir.load %1#0 : !fir.ref<i32>
    %27 = arith.addi %26, %c-1_i32 overflow<nsw> : i32
    fir.store %27 to %1#0 : !fir.ref<i32>
    cf.br ^bb1
  ^bb5:
    cf.br ^bb6
  ^bb6:
    %28 = arith.addi %7, %c-1 : index
    %29 = arith.maxsi %28, %c0 : index
    %30 = fir.shape %29 : (index) -> !fir.shape<1>
    %31 = hlfir.designate %9#0 (%c2:%7:%c1) shape %30 : (!fir.box<!fir.array<?xf32>>, index, index, index, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
    %32 = hlfir.designate %9#0 (%c1) : (!fir.box<!fir.array<?xf32>>, index) -> !fir.ref<f32>
    %33 = fir.load %32 : !fir.ref<f32>
    %34 = arith.addi %7, %c-1 : index
    %35 = arith.maxsi %34, %c0 : index
    %36 = fir.shape %35 : (index) -> !fir.shape<1>
    %37 = hlfir.designate %9#0 (%c2:%7:%c1) shape %36 : (!fir.box<!fir.array<?xf32>>, index, index, index, !fir.shape<1>) -> !fir.box<!fir.array<?xf32>>
    fir.do_loop %arg2 = %c1 to %35 step %c1 {
      %38 = hlfir.designate %31 (%arg2) : (!fir.box<!fir.array<?xf32>>, index) -> !fir.ref<f32>
      %39 = fir.load %38 : !fir.ref<f32>
      %40 = arith.mulf %39, %cst_0 : f32
      %41 = arith.addf %40, %33 : f32
      %42 = hlfir.designate %37 (%arg2) : (!fir.box<!fir.array<?xf32>>, index) -> !fir.ref<f32>
      fir.store %41 to %42 : !fir.ref<f32>
    }
    return
  }
}
