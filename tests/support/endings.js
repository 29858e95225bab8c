/** Gives `atEnd`, which takes work to do when the test ends, last added first. */
export function endingsOf(t) {
  const endings = [];
  t.after(async () => {
    const failures = [];
    for (const ending of endings) await ending().catch((error) => failures.push(error));
    // A test that has already failed would hide these, the likelier cause.
    for (const failure of failures) t.diagnostic(failure.message);
    if (failures.length > 0) throw failures[0];
  });
  return (ending) => endings.unshift(ending);
}
