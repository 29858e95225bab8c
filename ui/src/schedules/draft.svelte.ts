import { SvelteMap } from "svelte/reactivity";
import type { NamedValue, ScheduleSetup } from "../protocol";
import { routines } from "../routines/store.svelte";
import { setupOf, valuesOf, watchesFolder, type Fields } from "./fields";

/** What has been typed in the form. It outlives the form, which gives way to the card. */
export class Draft {
  readonly fields: Fields;
  /** The values of the routine's parameters. */
  readonly typed: SvelteMap<string, string>;
  readonly #atFirst: string;

  constructor(fields: Fields, values: NamedValue[] = []) {
    this.fields = $state(fields);
    this.typed = new SvelteMap(values.map(({ name, value }) => [name, value]));
    this.#atFirst = this.#content();
  }

  get changed(): boolean {
    return this.#content() !== this.#atFirst;
  }

  /** Throws a message for the user. */
  setup(): ScheduleSetup {
    const parameters = routines.named(this.fields.routine)?.parameters ?? [];
    return setupOf(this.fields, valuesOf(parameters, this.typed, watchesFolder(this.fields)));
  }

  #content(): string {
    return JSON.stringify([this.fields, [...this.typed]]);
  }
}
