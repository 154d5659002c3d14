//! Ed25519 over the bytes of the manifest, with keys in the PEM forms that OpenSSL writes.

use ed25519_dalek::pkcs8::{DecodePrivateKey, DecodePublicKey};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error(
        "this is no unencrypted Ed25519 private key in PEM form; `openssl genpkey -algorithm ed25519` writes one"
    )]
    NoPrivateKey,
    #[error("this is no Ed25519 public key in PEM form; `openssl pkey -in KEY -pubout` writes one")]
    NoPublicKey,
}

pub fn private_key(pem: &str) -> Result<SigningKey, KeyError> {
    SigningKey::from_pkcs8_pem(&pem_block(pem)).map_err(|_| KeyError::NoPrivateKey)
}

pub fn public_key(pem: &str) -> Result<VerifyingKey, KeyError> {
    VerifyingKey::from_public_key_pem(&pem_block(pem)).map_err(|_| KeyError::NoPublicKey)
}

/// The PEM block alone: `openssl -text` writes more around it, and editors add space.
fn pem_block(file: &str) -> String {
    let start = file.find("-----BEGIN").unwrap_or(0);

    let mut lines = Vec::new();
    for line in file[start..].lines().map(str::trim) {
        if !line.is_empty() {
            lines.push(line);
        }
        if line.starts_with("-----END") {
            break;
        }
    }
    lines.join("\n")
}

pub fn sign(key: &SigningKey, manifest: &[u8]) -> Vec<u8> {
    key.sign(manifest).to_vec()
}

pub fn is_signed_by(key: &VerifyingKey, manifest: &[u8], signature: &[u8]) -> bool {
    let Ok(signature) = Signature::from_slice(signature) else {
        return false;
    };
    key.verify_strict(manifest, &signature).is_ok()
}
