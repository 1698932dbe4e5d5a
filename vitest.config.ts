import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    isolate: false,
    reporters: ["default", "./test/support/reporter.ts"],
    globalSetup: "test/support/setup.ts",
  },
});
