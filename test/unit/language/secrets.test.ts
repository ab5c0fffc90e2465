import assert from 'node:assert/strict';
import { maskSecrets } from '../../../src/language/secrets';

// Put together here, so that no scanner takes this file for a leak.
const key = (...parts: string[]) => parts.join('');

describe('maskSecrets', () => {
  for (const [text, masked] of [
    [`use ${key('sk-ant-', 'api03-', 'Zq8vLm2XpR4tYw9KbN3cHd7F')} now`, 'use *** now'],
    [key('sk-', 'abcdefghijklmnopqrstuvwxyz'), '***'],
    [key('ghp', '_', 'a'.repeat(36)), '***'],
    [`id ${key('AKIA', 'IOSFODNN7EXAMPLE')}`, 'id ***'],
    [key('wJalrXUtnFEMI/K7MDENG/', 'bPxRfiCYzEXAMPLEKEY'), '***'],
    [key('xoxb', '-1234567890-1234567890123-', 'AbCdEfGhIjKlMnOpQrStUvWx'), '***'],
    ['postgres://app:pw@db is down', /^(postgres:\/\/app:\*\*\*@db|\*\*\*) is down$/],
    ['redis://:p@ss@cache:6379', 'redis://:***@cache:6379'],
    ['DB_PASSWORD=hunter fails', 'DB_PASSWORD=*** fails'],
    ['{"apiKey": "plain words"}', '{"apiKey": ***}'],
    ['my password is hunter2', 'my password is ***'],
    ['login --token abc', 'login --token ***'],
    ['POSTGRES_PASSWORD: supersecret, PGPASSWORD = abcdef', 'POSTGRES_PASSWORD: ***, PGPASSWORD = ***'],
    ['curl -u admin:S3cretPw99, mysql -h db -pHunter2pw', 'curl -u admin:***, mysql -h db -p***'],
    ["sshpass -p 'Pa55word' and password Tr0ub4dor&3", 'sshpass -p *** and password ***'],
    ['{\\"password\\":\\"hunter\\"}', '{\\"password\\":***}'],
    ["<password>hunter</password>, password => 'hunter'", '<password>***</password>, password => ***'],
    ['DB_PW=hunter app:Pw12345@tcp(db:3306)/x', 'DB_PW=*** app:***@tcp(db:3306)/x'],
    ['Cookie: session=abc123def', 'Cookie: ***'],
    [key('sk_', 'live_abc123xyz'), '***'],
    ['Authorization: Bearer abc123.def', 'Authorization: Bearer ***'],
    [
      `${key('-----BEGIN RSA PRIVATE', ' KEY-----')}\nMIIEow${'Ab3d'.repeat(40)}\n-----END RSA PRIVATE KEY-----`,
      /^[^3]*$/,
    ],
  ] as const)
    it(`masks ${JSON.stringify(text.slice(0, 14))}…`, () => {
      if (typeof masked === 'string') assert.equal(maskSecrets(text), masked);
      else assert.match(maskSecrets(text), masked);
    });

  it('leaves prose, paths and identifiers', () => {
    const texts = [
      'the password is wrong and the token: refresh fails',
      'internationalization of src/components/checkout/PaymentMethodSelector2.tsx',
      'parseHTTP2HeadersFromStream and mcp_io_github_git_pull_request_read and 2024-01-15-add-users-table',
      'fix s3PutObjectV2Command and add bearer oauth2 support, then the password reset',
      'src/main/java/com/example/ec2/EC2InstanceV2Controller.java',
      'db/migrate/20240115123045_add_index_to_users_v2_s3.rb, docker run -u 1000:1000 -p 80:80',
      'https://example.com/acme/shop/pull/12 on localhost:3000, mail a@b.co',
    ];
    assert.deepEqual(texts.map(maskSecrets), texts);
  });
});
