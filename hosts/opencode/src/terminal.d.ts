// The parts that `tui.ts` uses of the modules that OpenCode provides.

declare module "solid-js" {
  export function createSignal<Value>(value: Value): [() => Value, (value: Value) => void];
}

declare module "@opentui/solid" {
  export type Element = object;
  export function createElement(name: "box" | "text" | "scrollbox"): Element;
  export function setProp(element: Element, name: string, value: unknown): void;
  export function insert(parent: Element, children: unknown): void;
}
