//! The certificate that other devices meet: the user's, or one that is made once.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::{devices, guard};
use crate::config::edit;
use crate::config::http::HttpSettings;
use crate::config::memory::from_home;

/// With the certificate's fingerprint.
pub fn acceptor(settings: &HttpSettings, data: &Path) -> Result<(TlsAcceptor, String)> {
    let own = data.join("certificate.pem");
    let (certificate, key) = match (&*settings.certificate, &*settings.private_key) {
        ("", "") => (own.clone(), own.clone()),
        (both, "") => (from_home(both), from_home(both)),
        (certificate, key) => (from_home(certificate), from_home(key)),
    };
    if certificate == own && !own.exists() {
        let mut names = [&guard::own_names()[..], &settings.names].concat();
        names.retain(|name| name.is_ascii());
        let made = rcgen::generate_simple_self_signed(names)?;
        edit::save(&own, &(made.cert.pem() + &made.signing_key.serialize_pem()))?;
    }
    let chain = CertificateDer::pem_file_iter(&certificate).and_then(Iterator::collect);
    let chain: Vec<_> = chain.with_context(|| format!("cannot read {}", certificate.display()))?;
    let first =
        chain.first().with_context(|| format!("{} holds no certificate", certificate.display()))?;
    let fingerprint = devices::hash(first);
    let key = PrivateKeyDer::from_pem_file(&key)
        .with_context(|| format!("cannot read a private key from {}", key.display()))?;
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let config = config
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key);
    Ok((Arc::new(config.context("the key does not fit the certificate")?).into(), fingerprint))
}
