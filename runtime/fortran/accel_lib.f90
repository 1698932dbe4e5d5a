! PGI's name for the module `openacc`.
module accel_lib
  use openacc
end module
