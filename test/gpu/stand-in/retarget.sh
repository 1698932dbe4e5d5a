# Makes FOLDER/device.so, for the CPU, from the optimised NVPTX bitcode in FOLDER. No pass changes the code again.
# Usage: retarget.sh LLVM-FOLDER FOLDER TARGET
set -eu
cd "$2"
trap 'rm -f ./*.bc ./*.ll' EXIT
for file in *.bc; do
  "$1/opt" -S -passes=expand-variadics --expand-variadics-override=lowering "$file" -o - | LC_ALL=C sed -E '
    /^target (triple|datalayout)/d
    /^@.* c"/{ s/ addrspace\([0-9]\)//; b; }
    s/"target-(cpu|features)"=/"gpu-\1"=/g
    s/ (addrspace\([0-9]\)|ptx_kernel|immarg|syncscope\("[a-z]*"\))//g
    s/addrspacecast/bitcast/g
    s/@llvm\.nvvm\./@gpu./g
    s/@(llvm\.(trap)|(vprintf|__assertfail))\(/@gpu.\2\3(/g
    s/@(mem(set|cpy|move))\(/@device.\1(/g
    s/asm sideeffect "nanosleep[^(]*\(/@gpu.nanosleep(/
    s/(asm sideeffect )"\/\/[^"]*"/\1""/
    s/asm "sqrt[^(]*\(/@gpu.sqrt(/
    s/"=l,0,/"=r,0,/
    s/^(@__acc_own_begin =) external (.*) i64.*/\1 weak \2 i64 -1/
    s/^(@__acc_routines_use_arenas =) external (.*) i32.*/\1 weak \2 i32 1/
    s/^(@__acc_(status|types|frees|own_end|device_lock) =) external (.*) (ptr|i32|i64).*/\1 weak \3 \4 zeroinitializer/
    s/^((declare|define|@).*) dso_local/\1/
    $a declare void @gpu.nanosleep(i32) declare double @gpu.sqrt(double)' >"$file.ll"
done
"$1/clang" --target="$3" -w -O0 -fPIC -shared -fuse-ld=lld -Wl,-Bsymbolic,--allow-multiple-definition ./*.ll -o device.so
