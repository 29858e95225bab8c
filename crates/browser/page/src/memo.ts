/** Caches that live only while the page cannot change: until the running script yields. */

const layoutCaches: Map<unknown, unknown>[] = [];
const otherCaches: Map<unknown, unknown>[] = [];
let isExpiring = false;
let keepsLayout = false;

function clear(caches: Map<unknown, unknown>[]): void {
  for (const cache of caches) if (cache.size > 0) cache.clear();
}

export function forget(): void {
  keepsLayout = false;
  clear(layoutCaches);
  clear(otherCaches);
}

function expire(): void {
  isExpiring = false;
  clear(otherCaches);
  if (!keepsLayout) clear(layoutCaches);
}

/** Lets a read reuse what its survey measured. The caller must `forget` if the page changes. */
export function keepLayout(keep: boolean): void {
  keepsLayout = keep;
  if (!keep) queueMicrotask(expire);
}

function cached<K, V>(caches: Map<unknown, unknown>[], compute: (key: K) => V): (key: K) => V {
  const cache = new Map<K, V>();
  caches.push(cache);
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined) return known;
    if (!isExpiring) {
      isExpiring = true;
      queueMicrotask(expire);
    }
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}

export function memo<K, V>(compute: (key: K) => V): (key: K) => V {
  return cached(otherCaches, compute);
}

/** For what does not depend on listeners, which arrive between a survey and its read. */
export function layoutMemo<K, V>(compute: (key: K) => V): (key: K) => V {
  return cached(layoutCaches, compute);
}
