export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const median = (values) => quantile(values, 0.5);

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Gives `work` what a test's context gives a set-up, and ends what it started. */
export async function asTest(work) {
  const endings = [];
  try {
    return await work({ after: (ending) => endings.push(ending), diagnostic: console.error });
  } finally {
    for (const ending of endings) await ending();
  }
}
