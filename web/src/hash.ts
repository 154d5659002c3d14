import { SkillError } from './errors.js';

export async function sha256(bytes: ArrayBuffer): Promise<string> {
  if (!crypto.subtle) throw new SkillError('unsupported', 'Skills need a page from HTTPS or localhost.');
  const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
