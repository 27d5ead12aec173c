//! TLS for the server and its clients.

use std::path::Path;
use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, ServerConfig, SignatureScheme};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use crate::sys::{Error, Result, read_text};

const RING_HAS_TLS_13: &str = "ring supports TLS 1.3";

#[allow(deprecated, reason = "it lacks post-quantum key exchange, but builds in a fraction of aws-lc's time")]
fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

pub fn acceptor(chain: &Path, key: &Path) -> Result<TlsAcceptor> {
    let secret = PrivateKeyDer::from_pem_slice(read_text(key)?.as_bytes());
    let secret =
        secret.map_err(|_| Error::Input(format!("{} has no private key in PEM form", key.display())))?;
    let config = ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .expect(RING_HAS_TLS_13)
        .with_no_client_auth()
        .with_single_cert(certificates(chain)?, secret);
    let unusable =
        |cause| Error::Input(format!("cannot use {} with {}: {cause}", chain.display(), key.display()));
    Ok(Arc::new(config.map_err(unusable)?).into())
}

/// Trusts the certificates in a file, or else the system's.
pub fn connector(trusted: Option<&Path>) -> Result<TlsConnector> {
    let given = trusted.map(certificates).transpose()?;
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(
        given.clone().unwrap_or_else(|| rustls_native_certs::load_native_certs().certs),
    );
    let standard = WebPkiServerVerifier::builder_with_provider(roots.into(), provider()).build();
    let standard = standard
        .map_err(|_| Error::input("there is no certificate to trust; name the server's with --tls-ca"))?;
    let verifier = Arc::new(PinningVerifier { pinned: given.unwrap_or_default(), standard });
    Ok(Arc::new(
        ClientConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .expect(RING_HAS_TLS_13)
            .dangerous()
            .with_custom_certificate_verifier(verifier)
            .with_no_client_auth(),
    )
    .into())
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let found: Option<Vec<_>> =
        CertificateDer::pem_slice_iter(read_text(path)?.as_bytes()).map(Result::ok).collect();
    found
        .filter(|found| !found.is_empty())
        .ok_or_else(|| Error::Input(format!("{} has no certificate in PEM form", path.display())))
}

/// The standard checks refuse a self-signed certificate as `openssl req -x509` makes it, even a trusted one.
/// This also accepts the exact certificate that the user named. The server must still prove that it has the key.
#[derive(Debug)]
struct PinningVerifier {
    pinned: Vec<CertificateDer<'static>>,
    standard: Arc<WebPkiServerVerifier>,
}

type Checked<T> = Result<T, rustls::Error>;

impl ServerCertVerifier for PinningVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Checked<ServerCertVerified> {
        if self.pinned.iter().any(|pinned| pinned == certificate) {
            return Ok(ServerCertVerified::assertion());
        }
        self.standard.verify_server_cert(certificate, chain, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        self.standard.verify_tls12_signature(message, certificate, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        self.standard.verify_tls13_signature(message, certificate, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.standard.supported_verify_schemes()
    }
}
