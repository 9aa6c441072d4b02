la cueva estaba en el valle , y el siervo tocó el lado de aquello .
el león estaba en el valle , y su hermano vió la boca de aquello .
el buey estaba junto al río , y el rey cubrió la boca de aquello .
la caverna estaba en el valle , y el rey vió la entrada de aquello .
la caverna estaba junto al río , y el rey abrió la entrada de aquello .
el pez estaba en el valle , y la mujer vió la boca de aquello .
el foso estaba en el valle , y el siervo tocó la puerta de aquello .
el pez estaba junto al río , y su hermano tocó la sombra de aquello .
la caverna estaba junto al río , y su hermano tocó la entrada de aquello .
la cueva estaba cerca de la ciudad , y el siervo vió el lado de aquello .
el buey estaba junto al río , y el pastor vió la boca de aquello .
el león estaba en el valle , y su hermano abrió la boca de aquello .
el foso estaba cerca de la ciudad , y el siervo cubrió la puerta de aquello .
el foso estaba cerca de la ciudad , y la mujer abrió el lado de aquello .
la cueva estaba junto al río , y su hermano abrió la entrada de aquello .
el pez estaba junto al río , y su hermano cubrió la boca de aquello .
la cueva estaba en el campo , y el rey cubrió el lado de aquello .
el pez estaba en el valle , y el siervo vió la boca de aquello .
la caverna estaba en el campo , y el rey tocó la sombra de aquello .
la caverna estaba junto al río , y su hermano cubrió la entrada de aquello .
