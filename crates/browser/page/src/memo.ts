/** Caches that live only while the page cannot change: until the running script yields. */

const caches: Map<unknown, unknown>[] = [];
let expiring = false;

export function forget(): void {
  expiring = false;
  for (const cache of caches) if (cache.size > 0) cache.clear();
}

export function memo<K, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new Map<K, V>();
  caches.push(cache);
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined) return known;
    if (!expiring) {
      expiring = true;
      queueMicrotask(forget);
    }
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}
