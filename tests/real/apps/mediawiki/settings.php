<?php
$folder = dirname(getenv('MW_CONFIG_FILE'));

// Debian's defaults are folders that only its web server may write to.
$wgCacheDirectory = "$folder/cache";
$wgDBerrorLog = "$folder/errors.log";
$wgDebugLogGroups = array_fill_keys(['exception', 'error', 'fatal'], $wgDBerrorLog);
$wgUploadDirectory = "$folder/images";
$wgUploadPath = '/img_auth.php';

$wgEnableUploads = true;
$wgUseImageMagick = false;
$wgLocaltimezone = 'UTC';
// Everyone comes from one address, which a block would otherwise take in.
$wgPutIPinRC = false;

wfLoadExtension('WikiEditor');

$wgEnableEmail = false;
$wgPingback = false;
$wgUseInstantCommons = false;
