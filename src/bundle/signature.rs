//! Ed25519 over the bytes of the manifest, with keys in the PEM forms that OpenSSL writes.

use ed25519_dalek::pkcs8::{DecodePrivateKey, DecodePublicKey};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};

pub fn private_key(pem: &str) -> Result<SigningKey, String> {
    SigningKey::from_pkcs8_pem(&block(pem)).map_err(|_| {
        "this is no unencrypted Ed25519 private key in PEM form; `openssl genpkey -algorithm ed25519` writes one"
            .to_owned()
    })
}

pub fn public_key(pem: &str) -> Result<VerifyingKey, String> {
    VerifyingKey::from_public_key_pem(&block(pem)).map_err(|_| {
        "this is no Ed25519 public key in PEM form; `openssl pkey -in KEY -pubout` writes one"
            .to_owned()
    })
}

/// The PEM block alone: `openssl -text` writes more around it, and editors add space.
fn block(file: &str) -> String {
    let rest = &file[file.find("-----BEGIN").unwrap_or(0)..];
    let lines: Vec<&str> = rest
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    lines
        .split_inclusive(|line| line.starts_with("-----END"))
        .next()
        .unwrap_or_default()
        .join("\n")
}

pub fn sign(key: &SigningKey, manifest: &[u8]) -> Vec<u8> {
    key.sign(manifest).to_vec()
}

pub fn is_signed_by(key: &VerifyingKey, manifest: &[u8], signature: &[u8]) -> bool {
    Signature::from_slice(signature)
        .is_ok_and(|signature| key.verify_strict(manifest, &signature).is_ok())
}
