//! Certificates, and whom a client trusts.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, ServerConfig, SignatureScheme};

use crate::NetError;

/// A browser pins no certificate that is valid for more than 14.
const DEVELOPMENT_DAYS: u64 = 13;

#[expect(
    deprecated,
    reason = "it has no post-quantum key exchange, but builds far faster than the other"
)]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn fingerprint(certificate: &[u8]) -> ring::digest::Digest {
    ring::digest::digest(&ring::digest::SHA256, certificate)
}

fn server(
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
) -> Result<ServerConfig, rustls::Error> {
    let builder =
        ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
    builder.with_no_client_auth().with_single_cert(chain, key)
}

/// With the certificate's hash, in hex.
pub(super) fn development_server() -> Result<(ServerConfig, String), NetError> {
    let make = || -> Result<_, Box<dyn std::error::Error>> {
        let mut settings = rcgen::CertificateParams::new(["localhost".to_owned()])?;
        let now = rcgen::date_time_ymd(1970, 1, 1) + SystemTime::UNIX_EPOCH.elapsed()?;
        settings.not_before = now - Duration::from_secs(3600);
        settings.not_after = now + Duration::from_secs(DEVELOPMENT_DAYS * 86_400);
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        let certificate = settings.self_signed(&key)?.der().clone();
        let pin =
            fingerprint(&certificate).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        Ok((server(vec![certificate], PrivateKeyDer::Pkcs8(key.serialize_der().into()))?, pin))
    };
    make().map_err(|error| NetError::new(format_args!("cannot make a certificate: {error}")))
}

pub(super) fn public_server(chain_file: &Path, key_file: &Path) -> Result<ServerConfig, NetError> {
    let refuse = |what: &str, path: &Path, cause: &dyn Display| {
        NetError::new(format_args!("cannot use {path:?} as {what}, in PEM: {cause}"))
    };
    let chain =
        CertificateDer::pem_file_iter(chain_file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let chain = chain.map_err(|cause| refuse("a certificate", chain_file, &cause))?;
    if chain.is_empty() {
        return Err(refuse("a certificate", chain_file, &"it has none"));
    }
    let key = PrivateKeyDer::from_pem_file(key_file)
        .map_err(|it| refuse("a private key", key_file, &it))?;
    server(chain, key)
        .map_err(|cause| refuse(&format!("the key of {chain_file:?}"), key_file, &cause))
}

pub(super) fn authorities(pem: &[u8]) -> Result<RootCertStore, NetError> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(CertificateDer::pem_slice_iter(pem).flatten());
    let none = || NetError::new("there is no certificate to trust in that text. Give it in PEM.");
    Some(roots).filter(|it| !it.is_empty()).ok_or_else(none)
}

pub(super) fn client(
    pin: Option<[u8; 32]>,
    roots: Option<RootCertStore>,
) -> Result<ClientConfig, rustls::Error> {
    let builder =
        ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
    let public = || {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().cloned());
        roots
    };
    let builder = match pin {
        Some(pin) => {
            builder.dangerous().with_custom_certificate_verifier(Arc::new(Pinned(pin, provider())))
        }
        None => builder.with_root_certificates(roots.unwrap_or_else(public)),
    };
    Ok(builder.with_no_client_auth())
}

/// Trusts the one certificate with this hash. rustls still checks that the server has its key.
#[derive(Debug)]
struct Pinned([u8; 32], Arc<CryptoProvider>);

type Verdict<T> = Result<T, rustls::Error>;

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        let other = "its certificate is not the one in the address, which changes at each start";
        (fingerprint(certificate).as_ref() == self.0)
            .then(ServerCertVerified::assertion)
            .ok_or_else(|| rustls::Error::General(other.into()))
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        verify_tls12_signature(
            message,
            certificate,
            signature,
            &self.1.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.1.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.1.signature_verification_algorithms.supported_schemes()
    }
}
