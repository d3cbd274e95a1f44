// Types for static/js: what the server sends, htmx's events, and the elements that selectors find.

declare const htmx: typeof import("htmx.org").default;

type Card = { html: string; summary?: string; revised?: boolean };
type Panel = { id: string; version: string; html?: string; rows?: string[] };
type Toast = { notice?: string; undo?: string };
type Preview = { says?: string; refused?: boolean };
type Update = {
  cursor?: string;
  cards?: Card[];
  panels?: Panel[];
  reset?: boolean;
  before?: string;
  rm?: boolean;
  name?: string;
  archived?: boolean;
  calendar?: string;
  flash?: { moved?: Places };
};

/** [x, y], in the pixels of a scene's picture. */
type Point = number[];
/** [x, y, the number of moves so far], by the token's key. */
type Places = Record<string, number[]>;
type Line = [key: string, colour: string, pieces: Point[][]];
type Signal = { key: string; by: string; x: number; y: number; span: number };
type GridLayout = { kind: string; cell: number; x: number; y: number; scale: number; unit: string; drawn: boolean };
type Ground = {
  width: number;
  height: number;
  grid: GridLayout;
  fog: Record<string, string>;
  lines: Line[];
  opening: number[] | null;
};

type HtmxEvent = CustomEvent<{
  elt: HTMLElement;
  xhr: XMLHttpRequest;
  verb: string;
  parameters: Record<string, string>;
  requestConfig: { elt: HTMLElement; verb: string; path: string };
  triggeringEvent?: UIEvent;
  shouldSwap: boolean;
}>;
type Events = DocumentEventMap &
  WindowEventMap &
  Record<`htmx:${string}`, HtmxEvent> & {
    done: CustomEvent<Toast>;
    "draft:changed": CustomEvent<Toast>;
    "live:update": CustomEvent<Update>;
    refill: CustomEvent<Record<string, string[]>>;
    beforeinstallprompt: Event & { prompt(): void };
  };
type TargetOf<Type> = Type extends "submit"
  ? HTMLFormElement
  : Type extends "input" | "change"
    ? HTMLInputElement
    : HTMLElement;
type EventOf<Type> = (Type extends keyof Events ? Events[Type] : Event) & { target: TargetOf<Type> };
type On = <Type extends string>(root: EventTarget, type: Type, listener: (event: EventOf<Type>) => unknown) => void;

type Before<Text, Mark extends string> = Text extends `${infer Start}${Mark}${string}` ? Start : Text;
type LastPart<Selector> = Selector extends `${string} ${infer Rest}` ? LastPart<Rest> : Selector;
type TagOf<Selector> = Before<Before<Before<LastPart<Before<Selector, ":">>, "[">, ".">, "#">;
/** The element that a selector finds, going by the tag name in its last part. */
type Found<Selector> =
  TagOf<Selector> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[TagOf<Selector>] : HTMLElement;

interface ParentNode {
  querySelector<Selector extends string>(selector: Selector): Found<Selector> | null;
}
interface Element {
  closest<Selector extends string>(selector: Selector): Found<Selector> | null;
}
