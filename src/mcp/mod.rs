//! An MCP server on stdio, for the skills that it is given.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "a front end has I/O"
)]

mod call;
mod catalog;
mod confirm;
mod server;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

pub use self::catalog::Catalog;
use self::server::Server;
use crate::running::CallOptions;

/// Returns when the client closes the connection.
pub fn serve(catalog: Catalog, options: CallOptions) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;

    let outcome = runtime.block_on(async {
        match Server::new(catalog, options)
            .serve(rmcp::transport::stdio())
            .await
        {
            Ok(service) => service
                .waiting()
                .await
                .map(drop)
                .map_err(anyhow::Error::from),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    });

    // A read of stdin cannot be cancelled, so nothing may wait for one.
    runtime.shutdown_background();
    outcome
}
