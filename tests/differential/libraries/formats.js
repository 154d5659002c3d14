const UUIDS = [
  '123e4567-e89b-42d3-a456-426614174000',
  '123e4567-e89b-72d3-A456-426614174000',
  '123e4567-e89b-02d3-c456-426614174000',
  '00000000-0000-0000-0000-000000000000',
  '123e4567e89b42d3a456426614174000',
];
const TIMES = ['10:20', '10:20:30', '10:20:30.1', '10:20:30.123', '24:00:00', '10:20:30Z'];
const DATE_TIMES = TIMES.flatMap((time) => ['', 'Z', '+02:00', '+0200'].map((zone) => `2024-02-29T${time}${zone}`));
const ENCODED = ['', 'YQ==', 'YQ', 'YWI=', 'YWJj', 'Y', 'a+b/', 'a-b_'];
const IDS = ['cjld2cjxh0000qzrmn831i7rn', '01ARZ3NDEKTSV4RRFFQ69G5FAV', '91ARZ3NDEKTSV4RRFFQ69G5FAV', 'V1StGXR8_Z5jdHi6B-myT', 'cabcdef'];

/**
 * The formats whose patterns are exact: the method of a string, its options, and strings near its edges.
 * @type {[string, string, string[]][]}
 */
export const FORMATS = [
  ['email', '', ['a@b.co', 'A.b+c@d-e.f.org', '.a@b.co', 'a..b@c.co', 'a.@b.co', 'a@b', "o'@b.co", 'a@-b.co']],
  ['uuid', '', UUIDS],
  ['date', '', ['2024-02-29', '2023-02-29', '1900-02-29', '2024-04-31', '2024-12-31', '2024-1-1']],
  ['time', '', TIMES],
  ['time', '{ precision: 0 }', TIMES],
  ['time', '{ precision: 3 }', TIMES],
  ['datetime', '', DATE_TIMES],
  ['datetime', '{ offset: true }', DATE_TIMES],
  ['datetime', '{ local: true }', DATE_TIMES],
  ['datetime', '{ offset: true, local: true, precision: 3 }', DATE_TIMES],
  ['duration', '', ['P1D', 'PT1.5S', 'P1W', 'P1W2D', 'P', 'PT', '-P1D', 'P1Y2M3DT4H5M6S', 'P1.5Y']],
  ['base64', '', ENCODED],
  ['base64url', '', ENCODED],
  ['cuid', '', IDS],
  ['cuid2', '', IDS],
  ['ulid', '', IDS],
  ['nanoid', '', IDS],
];

/** @type {typeof FORMATS} */
export const FORMATS_OF_ZOD_4 = [
  ['guid', '', UUIDS],
  ['uuidv4', '', UUIDS],
  ['uuidv7', '', UUIDS],
  ['ipv4', '', ['1.2.3.4', '255.0.10.199', '256.1.1.1', '01.2.3.4', '1.2.3']],
  ['cidrv4', '', ['1.2.3.0/24', '1.2.3.0/33', '1.2.3.0']],
  ['e164', '', ['+14155552671', '+04155552671', '14155552671']],
];

export const REGEXES = ['/^a/', '/^[a-c]+$/i', '/^[^a]*$/i', '/b$/i', '/^a.b$/s', '/^b/m', String.raw`/^[\w-.]+$/`, '/É/i', String.raw`/\d|\-/g`];
