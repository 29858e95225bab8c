/** Apart from its editor, so that it outlives a fold or a shortcut that leads away from Settings. */
class ConfigDraft {
  /** The file as it was last read or saved. */
  before: string | null = $state(null);
  text: string = $state("");
  readonly isUnsaved: boolean = $derived(this.before !== null && this.text !== this.before);

  reset(text: string | null): void {
    this.before = text;
    this.text = text ?? "";
  }
}

export const configDraft = new ConfigDraft();
