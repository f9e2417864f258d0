/** Calls `createValue` on first use and caches the result. */
export function memoizeThunk<Value>(createValue: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= createValue();
    return value;
  };
}

/** Calls `createValue` once for each key. The cache is cleared when it exceeds `maxSize` keys. */
export function memoizeByKey<Key, Value>(createValue: (key: Key) => Value, maxSize = Infinity): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    if (values.size > maxSize) values.clear();
    return values.get(key) ?? values.getOrInsertComputed(key, createValue);
  };
}
