<?xml version="1.0" encoding="UTF-8"?>
<tileset name="plain" tilewidth="8" tileheight="8" tilecount="6" columns="3">
 <image source="plain.png" width="24" height="16"/>
</tileset>
