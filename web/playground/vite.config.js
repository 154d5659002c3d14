export default {
  // The built page works from any folder of any static host.
  base: './',
  // The editor alone is larger than Vite's default.
  build: { chunkSizeWarningLimit: 1000 },
};
