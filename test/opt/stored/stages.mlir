module {
  func.func @fill(%arg0: memref<?xf32>, %arg1: memref<f32>, %arg2: index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = acc.copyin varPtr(%arg0 : memref<?xf32>) -> memref<?xf32> {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    %1 = memref.load %arg1[] : memref<f32>
    acc.kernel_environment dataOperands(%0 : memref<?xf32>) {
      %2 = acc.par_width {par_dim = #acc.par_dim<block_x>}
      %3 = acc.par_width {par_dim = #acc.par_dim<thread_x>}
      acc.compute_region launch(%arg3 = %2, %arg4 = %3) ins(%arg5 = %arg2, %arg6 = %1, %arg7 = %0) : (index, f32, memref<?xf32>) {
        %c0_0 = arith.constant 0 : index
        %c1_1 = arith.constant 1 : index
        scf.parallel (%arg8) = (%c0_0) to (%arg5) step (%c1_1) {
          memref.store %arg6, %arg7[%arg8] : memref<?xf32>
        } {acc.par_dims = #acc<par_dims[block_x, thread_x]>}
        acc.yield
      } {origin = "acc.parallel"}
    }
    acc.copyout accPtr(%0 : memref<?xf32>) to varPtr(%arg0 : memref<?xf32>) {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    return
  }
}

