/** Saves what it can, and resolves to its field's name if something typed there is still unsaved. */
type Settle = () => Promise<string | null>;

const fields = new Set<Settle>();

/** The field is asked before its sheet closes, until the returned function is called. */
export function guardInput(settle: Settle): () => void {
  fields.add(settle);
  return () => fields.delete(settle);
}

/** The names of the fields whose input would be lost. */
export async function unsavedFields(): Promise<string[]> {
  const names = await Promise.all([...fields].map((settle) => settle()));
  return names.filter((name) => name !== null);
}
