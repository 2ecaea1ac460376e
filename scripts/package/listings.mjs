// How Deskhand describes itself to the MCP registry, and in an MCPB bundle. Both follow from package.json.
import { readFileSync } from 'node:fs';

const { name, productName, version, description, license, author, mcpName } = JSON.parse(
  readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
);

export function serverListing() {
  return {
    $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
    name: mcpName,
    title: productName,
    description,
    version,
    packages: [
      {
        registryType: 'npm',
        identifier: name,
        version,
        transport: { type: 'stdio' },
        packageArguments: [{ type: 'positional', value: 'stdio' }],
      },
    ],
  };
}

/** `node` is the name of the Node program inside the bundle. */
export function bundleManifest(platform, node) {
  return {
    manifest_version: '0.3',
    name,
    display_name: productName,
    version,
    description,
    author: { name: author },
    license,
    icon: 'resources/icons/icon.png',
    server: {
      type: 'binary',
      entry_point: node,
      mcp_config: { command: `\${__dirname}/${node}`, args: ['${__dirname}/dist/cli.js', 'stdio'] },
    },
    tools_generated: true,
    compatibility: { platforms: [platform] },
  };
}
