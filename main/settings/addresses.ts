import { isIP, isIPv6 } from 'node:net';

export const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];
const HOST_NAME = /^(?![\d.]+$)[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*\.?$/u;

export const bracketed = (host: string): string => (host.includes(':') && !host.startsWith('[') ? `[${host}]` : host);

/** In the spelling that a client would send, and without a port. */
export function hostnameIn(authority: string): string | undefined {
  const url = `http://${isIPv6(authority) ? bracketed(authority) : authority}`;
  return /[@/\\?#*]/.test(authority) || !URL.canParse(url) ? undefined : new URL(url).hostname;
}

export const isAddress = (host: string): boolean => isIP(host) !== 0 || HOST_NAME.test(host);

/** Whether the service would listen beyond loopback without both of the settings that permit it. */
export function isExposed(settings: { host: string; allow_remote: boolean; allowed_hosts: string[] }): boolean {
  return !LOOPBACK.includes(bracketed(settings.host)) && !(settings.allow_remote && settings.allowed_hosts.length > 0);
}
