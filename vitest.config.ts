import { defineConfig } from "vitest/config";

const shared = { testTimeout: 120_000, isolate: false };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "server", include: ["test/**/*.test.ts"] } },
      {
        test: {
          ...shared,
          name: "one process",
          include: ["test/cli/*.test.ts", "test/fixtures.test.ts"],
          env: { ACCLOWER_SERVER: "0" },
        },
      },
    ],
    reporters: ["default", "./test/support/reporter.ts"],
    globalSetup: "test/support/setup.ts",
  },
});
