/** How the component's JavaScript bindings are generated. */
export const BINDINGS = { name: "plugin", instantiation: { tag: "sync" } } as const;

export const TRANSPILE_OPTIONS = {
  ...BINDINGS,
  base64Cutoff: 0,
  emitTypescriptDeclarations: false,
  noComponentErrorWrapping: false,
  perfSyncFastPath: true,
};
