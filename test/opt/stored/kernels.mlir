// acclower opt kernels.mlir
module {
  func.func @row_sums(%arg0: memref<?xf32>, %arg1: index) {
    %0 = acc.copyin varPtr(%arg0 : memref<?xf32>) -> memref<?xf32>
    acc.kernel_environment dataOperands(%0 : memref<?xf32>) async {
      %1 = acc.par_width %arg1 {par_dim = #acc.par_dim<thread_x>}
      %2 = acc.par_width {par_dim = #acc.par_dim<block_x>}
      acc.compute_region launch(%arg2 = %1, %arg3 = %2) ins(%arg4 = %0) : (memref<?xf32>) {
        %3 = acc.privatize(%arg2) [#acc<par_dims[block_x]>] : (index) -> !acc.private_type<memref<?xf32>>
        %4 = acc.unwrap_private %3 : !acc.private_type<memref<?xf32>> to memref<?xi8>
        %cst = arith.constant 0.000000e+00 : f32
        %5 = scf.parallel (%arg5) = (%arg3) to (%arg2) step (%arg3) init (%cst) -> f32 {
          %6 = acc.private_local %3 : (!acc.private_type<memref<?xf32>>) -> memref<?xf32>
          %7 = memref.load %6[%arg5] : memref<?xf32>
          scf.reduce(%7 : f32) {
          ^bb0(%arg6: f32, %arg7: f32):
            %8 = arith.addf %arg6, %arg7 : f32
            scf.reduce.return %8 : f32
          }
        } {acc.par_dims = #acc<par_dims[thread_x]>}
        acc.yield
      } {origin = "acc.parallel"}
    }
    return
  }
}

// -----
// acclower opt kernels.mlir --mlir-print-op-generic
"builtin.module"() ({
  "func.func"() <{function_type = (memref<?xf32>, index) -> (), sym_name = "row_sums"}> ({
  ^bb0(%arg0: memref<?xf32>, %arg1: index):
    %0 = "acc.copyin"(%arg0) <{dataClause = #acc<data_clause acc_copyin>, implicit = false, modifiers = #acc<data_clause_modifier none>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = true, varType = f32}> : (memref<?xf32>) -> memref<?xf32>
    "acc.kernel_environment"(%0) <{asyncOnly = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 0, 0>}> ({
      %1 = "acc.par_width"(%arg1) <{par_dim = #acc.par_dim<thread_x>}> : (index) -> index
      %2 = "acc.par_width"() <{par_dim = #acc.par_dim<block_x>}> : () -> index
      "acc.compute_region"(%1, %2, %0) <{operandSegmentSizes = array<i32: 2, 1, 0>, origin = "acc.parallel"}> ({
      ^bb0(%arg2: index, %arg3: index, %arg4: memref<?xf32>):
        %3 = "acc.privatize"(%arg2) <{par_dims = #acc<par_dims[block_x]>}> : (index) -> !acc.private_type<memref<?xf32>>
        %4 = "acc.unwrap_private"(%3) : (!acc.private_type<memref<?xf32>>) -> memref<?xi8>
        %5 = "arith.constant"() <{value = 0.000000e+00 : f32}> : () -> f32
        %6 = "scf.parallel"(%arg3, %arg2, %arg3, %5) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({
        ^bb0(%arg5: index):
          %7 = "acc.private_local"(%3) : (!acc.private_type<memref<?xf32>>) -> memref<?xf32>
          %8 = "memref.load"(%7, %arg5) : (memref<?xf32>, index) -> f32
          "scf.reduce"(%8) ({
          ^bb0(%arg6: f32, %arg7: f32):
            %9 = "arith.addf"(%arg6, %arg7) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
            "scf.reduce.return"(%9) : (f32) -> ()
          }) : (f32) -> ()
        }) {acc.par_dims = #acc<par_dims[thread_x]>} : (index, index, index, f32) -> f32
        "acc.yield"() : () -> ()
      }) : (index, index, memref<?xf32>) -> ()
    }) : (memref<?xf32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

