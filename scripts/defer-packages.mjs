/**
 * An esbuild plugin that evaluates each of `packageNames` on the first use of one of its exports, as `import defer`
 * will once Node and esbuild support it. Unlike `import()`, it keeps the callers synchronous.
 */
export const deferPackages = (packageNames) => ({
  name: "defer-packages",
  setup(build) {
    const filter = new RegExp(`^(${packageNames.join("|")})$`);
    build.onResolve({ filter }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "deferred" } : undefined,
    );
    // esbuild reads a CommonJS export at each use, and evaluates a required module inside the `require` call.
    build.onLoad({ filter, namespace: "deferred" }, async ({ path }) => {
      const getters = Object.keys(await import(path)).map((name) => `get ${name}() { return load().${name}; }`);
      const contents = `const load = () => require("${path}"); module.exports = { ${getters.join(", ")} };`;
      return { contents, resolveDir: import.meta.dirname };
    });
  },
});
