//! A small constant map, which needs no setting up at run time.

#[derive(Debug)]
pub struct Table<K: 'static, V: 'static>(pub(super) &'static [(K, V)]);

impl<K: Copy, V> Table<K, V> {
    pub fn get<Q>(&self, key: Q) -> Option<&'static V>
    where
        K: PartialEq<Q>,
    {
        self.iter()
            .find(|(own, _)| *own == key)
            .map(|(_, value)| value)
    }

    pub fn has<Q>(&self, key: Q) -> bool
    where
        K: PartialEq<Q>,
    {
        self.get(key).is_some()
    }

    pub fn keys(&self) -> impl Iterator<Item = K> + use<K, V> {
        self.iter().map(|(key, _)| key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &'static V)> + use<K, V> {
        self.0.iter().map(|(key, value)| (*key, value))
    }
}
