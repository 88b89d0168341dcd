//! A cache that several machines share.

use std::fmt;
use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{AsyncCommands, Client};
use tokio::sync::OnceCell;

use super::{Cache, CacheError};

/// A cache in Redis. It connects on first use, and again after it loses the connection.
#[derive(Clone)]
pub struct RedisCache {
    client: Client,
    connection: OnceCell<ConnectionManager>,
}

impl RedisCache {
    /// A cache at a URL such as `redis://:password@127.0.0.1:6379/0`.
    ///
    /// # Errors
    ///
    /// The URL is not one of Redis. A server that cannot be reached is no error.
    pub fn new(url: &str) -> Result<Self, CacheError> {
        Ok(Self { client: Client::open(url)?, connection: OnceCell::new() })
    }

    async fn connection(&self) -> Result<ConnectionManager, CacheError> {
        // The asker decides when to try again.
        let config = ConnectionManagerConfig::new().set_number_of_retries(0);
        Ok(self
            .connection
            .get_or_try_init(|| ConnectionManager::new_with_config(self.client.clone(), config))
            .await?
            .clone())
    }
}

impl Cache for RedisCache {
    async fn get(&self, key: &str) -> Result<Option<String>, CacheError> {
        Ok(self.connection().await?.get(key).await?)
    }

    async fn set(&self, key: &str, entry: &str, ttl: Duration) -> Result<(), CacheError> {
        let milliseconds = ttl.as_millis().clamp(1, u128::from(u32::MAX) * 1000) as u64;
        Ok(self.connection().await?.pset_ex(key, entry, milliseconds).await?)
    }
}

/// The URL may hold a password.
impl fmt::Debug for RedisCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedisCache").finish_non_exhaustive()
    }
}
