/** The `acc` dialect, with upstream's name for each data op. */
import { entryOps, exitOps } from "../dialects/acc/index.ts";

export * from "../dialects/acc/index.ts";

export const {
  private: PrivateOp,
  firstprivate: FirstprivateOp,
  firstprivate_map: FirstprivateMapInitialOp,
  reduction: ReductionOp,
  deviceptr: DevicePtrOp,
  present: PresentOp,
  copyin: CopyinOp,
  create: CreateOp,
  nocreate: NoCreateOp,
  attach: AttachOp,
  getdeviceptr: GetDevicePtrOp,
  update_device: UpdateDeviceOp,
  use_device: UseDeviceOp,
  declare_device_resident: DeclareDeviceResidentOp,
  declare_link: DeclareLinkOp,
  cache: CacheOp,
} = entryOps;

export const { copyout: CopyoutOp, update_host: UpdateHostOp, delete: DeleteOp, detach: DetachOp } = exitOps;
